package auth

import (
	"crypto/rand"
	"sync"
)

// Local holds the secret that signs in the one person of a local server. It is only ever in memory.
//
// A secret that the operator gave is never shown, works any number of times, and is also a token
// for the API. Without one, Local makes a secret that works once and then shows the next, so the
// link that stays in a browser's history is of no use.
type Local struct {
	given string
	show  func(secret string)

	mu   sync.Mutex
	next string
}

// NewLocal takes the operator's secret, if any, and the function that shows a new one to the person.
func NewLocal(given string, show func(secret string)) *Local {
	return &Local{given: given, show: show}
}

// Given reports whether the operator chose the secret.
func (l *Local) Given() bool { return l.given != "" }

// IsToken reports whether a bearer token is the operator's secret.
func (l *Local) IsToken(token string) bool { return sameSecret(l.given, token) }

// Start shows the first secret, unless the operator gave one.
func (l *Local) Start() {
	l.mu.Lock()
	defer l.mu.Unlock()
	if !l.Given() {
		l.renew()
	}
}

// Use reports whether the secret of a link signs the person in.
func (l *Local) Use(secret string) bool {
	if l.Given() {
		return l.IsToken(secret)
	}
	l.mu.Lock()
	defer l.mu.Unlock()
	if !sameSecret(l.next, secret) {
		return false
	}
	l.renew()
	return true
}

func (l *Local) renew() {
	l.next = "assent_" + rand.Text() + rand.Text() // the shape of a token, so that it is redacted as one
	l.show(l.next)
}
