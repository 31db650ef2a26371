package record

// Known reports whether records are stored under this name.
func (k Kind) Known() bool { return types[k] != nil }
