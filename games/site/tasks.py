from games.site import backups
from games.tasks import Repeated, on_one_thread
from unosite.celery import app


@app.task(name="games.back_up", base=Repeated)
def back_up() -> None:
    on_one_thread("backup", backups.keep_up)
