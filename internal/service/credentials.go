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
	row, err := s.Queries().GetTokenBySecret(ctx, hash(secret))
	if errors.Is(err, pgx.ErrNoRows) {
		err = problem.New(problem.Unauthenticated, "This server does not know that token. Check that it was copied whole, or make a new one.")
	}
	if err == nil {
		err = usable(row.Record, row.Revoked, row.Now)
	}
	if err != nil {
		return Caller{}, err
	}
	return Caller{Token: row.Record}, nil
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
