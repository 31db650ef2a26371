package service

import (
	"context"
	"crypto/rand"
	"errors"
	"strings"
	"time"
	"unicode"

	"github.com/jackc/pgx/v5"

	"assent/db"
	"assent/internal/api"
	"assent/internal/base/problem"
	"assent/internal/base/validate"
)

// LoginPrefix starts the secret of a command line's login. No service token has small letters there.
const LoginPrefix = tokenPrefix + "login_"

const (
	codeLife    = 10 * time.Minute
	mostWaiting = 10_000
	// codeLetters spell no words, and none looks like a digit.
	codeLetters = "CDFGHJKLMNPRTVWX"
	codeLength  = 8
)

// BeginLogin returns a secret that stands for nobody until a person confirms its code.
func (s *Service) BeginLogin(ctx context.Context, in api.NewLogin) (api.Login, error) {
	if err := validate.Line("computer", in.Computer); err != nil {
		return api.Login{}, err
	}
	secret, code := LoginPrefix+rand.Text()+rand.Text(), newCode()
	row, err := s.Queries().InsertLogin(ctx, db.InsertLoginParams{
		ID: "login_" + strings.ToLower(rand.Text()[:20]), Hash: hash(secret), Computer: in.Computer, Code: code,
		Seconds: int(codeLife.Seconds()), Most: mostWaiting,
	})
	if errors.Is(err, pgx.ErrNoRows) {
		err = problem.New(problem.RateLimited, "10,000 command lines are waiting to sign in, which is the most. Try again in a few minutes.")
	}
	login := loginView(row)
	login.Token = secret
	return login, err
}

func newCode() string {
	code := make([]byte, codeLength)
	_, _ = rand.Read(code) // it never fails
	for i, random := range code {
		code[i] = codeLetters[int(random)%len(codeLetters)]
	}
	return string(code)
}

// typedCode takes a code in any letter case, with or without its dash.
func typedCode(text string) string {
	return strings.ToUpper(strings.Join(strings.FieldsFunc(text, func(r rune) bool { return unicode.IsSpace(r) || unicode.Is(unicode.Dash, r) }), ""))
}

func loginView(row db.Login) api.Login {
	login := api.Login{ID: row.ID, Computer: row.Computer, CreatedAt: row.CreatedAt.UTC(), ExpiresAt: row.ExpiresAt.UTC()}
	if row.Code != nil {
		login.Code = (*row.Code)[:codeLength/2] + "-" + (*row.Code)[codeLength/2:]
	}
	return login
}

// login finds a login by its secret. One of another provider than today's is none.
func (s *Service) login(ctx context.Context, secret string) (db.GetLoginBySecretRow, error) {
	row, err := s.Queries().GetLoginBySecret(ctx, hash(secret), s.idleSeconds())
	if errors.Is(err, pgx.ErrNoRows) || err == nil && row.Login.Identity != nil && row.Login.Identity.Issuer != s.Issuer {
		err = problem.New(problem.Unauthenticated, `This command line's sign-in has ended. Run "assent login".`)
	}
	return row, err
}

// LoginOf tells a command line how its login stands.
func (s *Service) LoginOf(ctx context.Context, secret string) (api.Login, error) {
	row, err := s.login(ctx, secret)
	return loginView(row.Login), err
}

// LoginCaller returns the person who confirmed a login.
func (s *Service) LoginCaller(ctx context.Context, secret string) (Caller, error) {
	row, err := s.login(ctx, secret)
	if err != nil {
		return Caller{}, err
	}
	if row.Login.Identity == nil {
		return Caller{}, problem.New(problem.Unauthenticated, "Nobody has confirmed this command line's code yet.")
	}
	if row.NoteUse {
		if err := s.Queries().NoteLoginUse(ctx, row.Login.ID); err != nil && !db.DiskFull(err) { // they can still read
			return Caller{}, err
		}
	}
	return Caller{Person: row.Login.Identity, byLogin: true, signIn: row.Login.ID}, nil
}

// Logout ends the login that has a secret.
func (s *Service) Logout(ctx context.Context, secret string) error {
	return s.Queries().DeleteLoginBySecret(ctx, hash(secret))
}

// FindLogin shows what a code would sign in, and changes nothing.
func (s *Service) FindLogin(ctx context.Context, _ Caller, in api.FindLogin) (api.FoundLogin, error) {
	row, err := s.Queries().GetLoginByCode(ctx, typedCode(in.Code))
	if errors.Is(err, pgx.ErrNoRows) {
		return api.FoundLogin{}, nil
	}
	return api.FoundLogin{Login: new(loginView(row))}, err
}

// ConfirmLogin lets a command line act as the caller. One login cannot confirm another, or whoever
// had read its file could renew it for ever.
func (s *Service) ConfirmLogin(ctx context.Context, caller Caller, in api.ConfirmLogin) (api.Login, error) {
	if caller.Person == nil || caller.byLogin {
		return api.Login{}, problem.New(problem.Forbidden, "Only a person may sign a command line in, and not from another command line. Confirm the code in your browser.")
	}
	row, err := s.Queries().ConfirmLogin(ctx, db.ConfirmLoginParams{
		Person: caller.Actor().ID, Identity: caller.Person, Code: typedCode(in.Code), Seconds: int(SessionLife.Seconds()), Session: caller.signIn,
	})
	if errors.Is(err, pgx.ErrNoRows) {
		err = problem.Field("code", "this code is used, or has run out. Unless your terminal has gone on, run its command again")
	}
	return loginView(row), err
}

// EndLogin signs one of the caller's own command lines out, unless it already is.
func (s *Service) EndLogin(ctx context.Context, caller Caller, in api.EndLogin) (api.None, error) {
	if caller.Person == nil {
		return api.None{}, problem.New(problem.Forbidden, "Only a person has command lines to sign out.")
	}
	return api.None{}, s.Queries().DeleteLogin(ctx, caller.Actor().ID, in.ID)
}
