"""Reaching players in their chats: a bulletin to pass on, a Telegram bot, and Discord's webhooks."""
