package ui

import (
	"context"
	"io"
	"strings"

	"github.com/a-h/templ"
)

// state is what a page learns while its body is rendered, and needs above it.
type state struct {
	forms        int
	refusedShown bool  // the refused form is on the page
	fault        *Link // to its field at fault
}

type stateKey struct{}

func stateOf(ctx context.Context) *state {
	if s, ok := ctx.Value(stateKey{}).(*state); ok {
		return s
	}
	return &state{}
}

func takeChildren(ctx context.Context) (context.Context, templ.Component) {
	children := templ.GetChildren(ctx)
	return templ.ClearChildren(ctx), children
}

// around renders its children first, so that their frame can depend on whether the refused form was
// among them.
func around(frame func(body templ.Component, refused bool) templ.Component) templ.Component {
	return templ.ComponentFunc(func(ctx context.Context, w io.Writer) error {
		ctx, children := takeChildren(ctx)
		s := stateOf(ctx)
		ctx = context.WithValue(ctx, stateKey{}, s)
		before := s.refusedShown
		var body strings.Builder
		if err := children.Render(ctx, &body); err != nil {
			return err
		}
		return frame(templ.Raw(body.String()), s.refusedShown && !before).Render(ctx, w)
	})
}

// A Width is the measure of a page's body.
type Width string

// The widths.
const (
	Narrow Width = "narrow" // one thing to read or decide
	Wide   Width = "wide"
)

// Page is a whole document around its children.
func Page(title string, w Width) templ.Component {
	return around(func(body templ.Component, _ bool) templ.Component { return document(title, w, body) })
}

// Fold hides its children behind a summary, unless the refused form is among them.
func Fold(summary string) templ.Component { return FoldOpen(summary, false) }

// FoldOpen is a Fold that may start open.
func FoldOpen(summary string, open bool) templ.Component {
	return around(func(body templ.Component, refused bool) templ.Component {
		return details(summary, "", open || refused, body)
	})
}

// Decision is a Fold that looks like a button. It holds the form of a choice, such as to decline, that needs a few words more.
func Decision(label string, w Weight) templ.Component {
	return around(func(body templ.Component, refused bool) templ.Component { return details(label, w, refused, body) })
}

// Technical holds the digests, codes and YAML that a requester need never meet.
func Technical() templ.Component { return Fold("Technical details") }
