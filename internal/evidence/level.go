package evidence

// Level is how grave a finding is.
type Level string

// The levels.
const (
	Note    Level = "note"
	Warning Level = "warning"
	Error   Level = "error"
)

// Levels lists every level, from the lowest.
func Levels() []Level { return []Level{Note, Warning, Error} }
