"""What every layer uses: messages, errors, options, progress, memory."""
