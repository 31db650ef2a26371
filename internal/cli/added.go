package cli

// These serve the server's own commands, such as serve and backup, which cmd/assent adds to the command line.

// ErrRefused ends a command with exit code 2, once it has said why.
var ErrRefused error = exitError(exitRefused)

// Say prints one line of a command's result.
func (c *Console) Say(format string, args ...any) { c.say(format, args...) }

// Warn prints a warning on standard error.
func (c *Console) Warn(format string, args ...any) { c.warn(format, args...) }
