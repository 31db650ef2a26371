package access

import "strings"

// ModelPrefix starts the id of a model that drafts requests. No credential has such an id.
const ModelPrefix = "model:"

// IsModel reports whether the actor is a drafting model, which cannot be asked what it meant.
func (a Actor) IsModel() bool { return a.Kind == Machine && strings.HasPrefix(a.ID, ModelPrefix) }
