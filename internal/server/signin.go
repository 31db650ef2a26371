package server

import (
	"errors"
	"slices"
	"strings"
	"time"

	"assent/handlers"
	"assent/internal/base/duration"
	"assent/internal/infra/auth"
	"assent/internal/infra/auth/builtin"
	"assent/internal/model/access"
	"assent/internal/server/demo"
	"assent/internal/service"
)

// firstAdmin is the built-in provider's admin when the operator names none.
const firstAdmin = "admin@example.com"

// SessionFlags say how long people stay signed in.
type SessionFlags struct {
	IdleTimeout duration.Duration `env:"ASSENT_IDLE_TIMEOUT" default:"2h" placeholder:"TIME" help:"How long a session or a command line's login may lie unused, from 5m to 12h. The default is 2h."`
}

func (f SessionFlags) check() error {
	if idle := time.Duration(f.IdleTimeout); idle < 5*time.Minute || idle > service.SessionLife {
		return errors.New("--idle-timeout must be from 5m to 12h, which is the longest that a session lasts")
	}
	return nil
}

// signIn is how people get in: the provider's client and the built-in provider if it is that one, or
// else the one local person and their secret; and who the admins are.
type signIn struct {
	issuer      string
	local       *access.Identity
	localSecret *auth.Local
	client      *auth.Provider
	builtin     *builtin.Provider
	admins      []string
}

func newSignIn(c Config, baseURL string) (s signIn, err error) {
	s.admins = slices.Clone(c.Admin)
	client := auth.Config{
		Issuer: c.OIDCIssuer, ClientID: c.OIDCClientID, ClientSecret: c.OIDCClientSecret,
		RedirectURL: baseURL + handlers.CallbackPath, Scopes: c.OIDCScopes, TrustEmail: c.OIDCTrustEmail,
	}
	if c.OIDCIssuer == "" {
		if len(s.admins) == 0 && !c.Demo {
			s.admins = []string{firstAdmin}
		}
		var people []builtin.Person
		for _, email := range s.admins {
			name, _, _ := strings.Cut(email, "@")
			people = append(people, builtin.Person{Name: name, Email: email, About: "May create projects, and is an admin in all of them."})
		}
		if c.Demo {
			people = slices.DeleteFunc(people, func(p builtin.Person) bool { return demo.Has(p.Email) })
			people, s.admins = append(demo.People(), people...), append(s.admins, demo.Admin().Email)
		}
		s.builtin, err = builtin.New(builtin.Config{BaseURL: baseURL, RedirectURL: client.RedirectURL, People: people, Chooser: handlers.Chooser})
		if err != nil {
			return s, err
		}
		client = s.builtin.Client()
	}
	if s.client, err = auth.New(client); err == nil {
		s.issuer = s.client.Issuer()
	}
	return s, err
}

func (c Config) newWorkloads(baseURL string) (auth.Workloads, error) {
	return auth.NewWorkloads(auth.WorkloadConfig{
		Issuers: c.WorkloadIssuer, KeysFiles: c.WorkloadKeys, Audience: baseURL,
		SignIn: auth.Config{Issuer: c.OIDCIssuer, ClientID: c.OIDCClientID},
	})
}
