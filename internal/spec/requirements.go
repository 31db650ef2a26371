package spec

// readRequirements reads the formats that list requirements in Markdown.
func readRequirements(*file) (*Spec, error) { return nil, nil }
