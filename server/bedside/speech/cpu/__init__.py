"""Whisper on ONNX Runtime, where one pass can check many guessed tokens and the window can be short."""
