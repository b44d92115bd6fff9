# Build from the top of a clone: docker build -f docs/deploy/Dockerfile .
FROM python:3.13-slim

COPY . /source
RUN pip install --no-cache-dir --constraint /source/requirements.lock /source \
    && rm -r /source \
    && useradd --system uno \
    && install -d -o uno -m 700 /data \
    && install -d -o uno /address

USER uno
WORKDIR /data
ENV UNO_DATA_DIR=/data
VOLUME /data
EXPOSE 8000
CMD ["unosite", "serve", "--host", "0.0.0.0"]
