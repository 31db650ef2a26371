package service

import (
	"context"
	"crypto/rand"
	"crypto/sha256"
	"errors"
	"time"

	"github.com/jackc/pgx/v5"

	"assent/internal/base/problem"
	"assent/internal/model/access"
	"assent/internal/model/record"
)

// tokenPrefix starts every service token, so that scanners can find one that has leaked.
const tokenPrefix = "assent_"

// tokenSize is about the size of a token's record.
const tokenSize = 500

// hash is enough for a secret that is random and long: there is nothing to guess.
func hash(secret string) []byte {
	sum := sha256.Sum256([]byte(secret))
	return sum[:]
}

// NewTokenSecret returns the secret of a token that was just appended. Only its hash is stored.
func (tx *Tx) NewTokenSecret(ctx context.Context, token *record.Token) (string, error) {
	secret := tokenPrefix + rand.Text() + rand.Text()
	return secret, tx.Q.InsertTokenSecret(ctx, hash(secret), token.ID)
}

// TokenCaller returns the machine that a service token stands for.
func (s *Service) TokenCaller(ctx context.Context, secret string) (Caller, error) {
	sum := hash(secret)
	row, err := s.Queries().GetTokenBySecret(ctx, sum)
	if errors.Is(err, pgx.ErrNoRows) {
		err = errUnknownToken()
	}
	if err == nil {
		err = usable(row.Record, row.Revoked, row.Now)
	}
	if err != nil {
		s.tokens.Remove(string(sum))
		return Caller{}, err
	}
	s.tokens.Put(string(sum), row.Record, tokenSize)
	return Caller{Token: row.Record}, nil
}

// RememberedCaller saves an operation in a token's own project the look-up. The token may have ended
// since: every transaction of the operation checks that, and so it cannot succeed. If it fails, only
// TokenCaller can tell whether the caller may learn why.
func (s *Service) RememberedCaller(secret, project string) (Caller, bool) {
	if token, ok := s.tokens.Get(string(hash(secret))); ok && token.Project == project {
		return Caller{Token: token}, true
	}
	return Caller{}, false
}

func errUnknownToken() error {
	return problem.New(problem.Unauthenticated, "This server does not know that token. Check that it was copied whole, or make a new one.")
}

func usable(token *record.Token, revoked bool, now time.Time) error {
	switch {
	case revoked:
		return problem.New(problem.Unauthenticated, "The token %q was revoked. An admin of the project can make a new one.", token.Name)
	case access.Right{ExpiresAt: token.ExpiresAt}.Expired(now):
		return problem.New(problem.Unauthenticated, "The token %q has expired. An admin of the project can make a new one.", token.Name)
	}
	return nil
}

// CookieKey returns the 64 bytes with which all servers on this database sign and encrypt cookies.
func (s *Service) CookieKey(ctx context.Context) ([]byte, error) {
	key := make([]byte, 64)
	_, _ = rand.Read(key) // it never fails
	return s.Queries().EnsureServerKey(ctx, "cookies", key)
}
