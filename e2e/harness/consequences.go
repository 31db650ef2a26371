package harness

import "net/http"

// Confirm requires that the page asks before its form releases or ends anything, and goes ahead.
func (p WebPage) Confirm() WebPage {
	p.Visitor.T.Helper()
	return p.Answers(http.StatusConflict).Says("This will", "Nothing is recorded yet").Form(p.URL.Path).Submit()
}
