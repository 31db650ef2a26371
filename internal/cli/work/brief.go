package work

import (
	"assent/internal/base/lists"
	"assent/internal/base/redact"
	"assent/internal/base/text"
)

// These keep a reply from crowding an agent's context.
const (
	ReplyBytes = 5500
	ShortText  = 150
	LongText   = 400
)

// Few returns the first few items.
func Few[T any](items []T) []T {
	const few = 3
	return items[:min(len(items), few)]
}

// Short redacts before it cuts, since part of a secret would not be recognised.
func Short(secrets redact.Secrets, words string, most int) string {
	return text.Short(secrets.Text(words), most)
}

// FewTexts returns the first few texts, shortened, and then a count of the rest.
func FewTexts(secrets redact.Secrets, texts []string, most int) []string {
	shown := lists.Map(Few(texts), func(words string) string { return Short(secrets, words, most) })
	if more := len(texts) - len(shown); more > 0 {
		shown = append(shown, "and "+text.Count(more, "other"))
	}
	return shown
}
