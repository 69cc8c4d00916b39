"""The expression language: `tokens` are parsed to `syntax`, which `checker` turns into `typed`."""
