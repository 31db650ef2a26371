// Package builtin is the OpenID provider for trying Assent on one machine. It signs in anyone, with
// no password, so it may not answer beyond loopback. It stores nothing and renders no page.
package builtin

import (
	"errors"
	"fmt"
	"net/http"
	"net/url"
	"slices"
	"strings"

	"assent/internal/base/problem"
	"assent/internal/infra/auth"
	"assent/internal/infra/auth/internal/issuer"
	"assent/internal/model/access"
)

// Path is where the provider lives below the server's address.
const Path = "/provider"

// Config says where the provider runs and whom it offers.
type Config struct {
	BaseURL     string   // the server's own address, on loopback
	RedirectURL string   // the only address to which codes are sent
	People      []Person // offered on the form; any other email may be typed in
	// Chooser writes the whole reply that shows the sign-in form, its status too.
	Chooser func(w http.ResponseWriter, r *http.Request, page Page)
}

// Page is what the sign-in form needs. The form posts to Action the Hidden fields, "email" and,
// optionally, "name".
type Page struct {
	Action string
	Hidden map[string]string
	People []Person
	Error  string // what was wrong with the last post, if anything
}

// Provider is the built-in provider. Its key and client last as long as it does.
type Provider struct {
	cfg     Config
	issuer  *issuer.Server
	handler http.Handler
}

// New returns a provider with a fresh key.
func New(cfg Config) (*Provider, error) {
	if base, err := url.Parse(cfg.BaseURL); err != nil || !auth.IsLoopback(base.Host) {
		return nil, problem.Field("--base-url",
			"the built-in provider lets anyone sign in, so it runs only on loopback: use an address such as http://127.0.0.1:8080, or give --oidc-issuer")
	}
	if cfg.RedirectURL == "" || cfg.Chooser == nil {
		return nil, errors.New("the built-in provider needs a redirect URL and a chooser")
	}
	for _, person := range cfg.People {
		if refusal := person.check(); refusal != nil {
			return nil, fmt.Errorf("the built-in person %q: %w", person.Email, refusal)
		}
	}
	core, err := issuer.New(strings.TrimSuffix(cfg.BaseURL, "/")+Path, func(redirect string) bool { return redirect == cfg.RedirectURL })
	if err != nil {
		return nil, err
	}
	p := &Provider{cfg: cfg, issuer: core}
	routes := core.Routes()
	routes.HandleFunc("GET "+issuer.AuthorizePath, p.ask)
	routes.Handle("POST "+issuer.AuthorizePath, http.MaxBytesHandler(http.HandlerFunc(p.signIn), issuer.MaxFormBytes))
	p.handler = http.NewCrossOriginProtection().Handler(http.StripPrefix(Path, routes))
	return p, nil
}

// Client returns the configuration with which Assent signs people in through this provider.
func (p *Provider) Client() auth.Config {
	return auth.Config{
		Issuer:       p.issuer.URL,
		ClientID:     p.issuer.ClientID,
		ClientSecret: p.issuer.ClientSecret,
		RedirectURL:  p.cfg.RedirectURL,
		IssuerName:   access.BuiltinIssuer,
	}
}

// ServeHTTP answers the requests below Path, with that prefix still on them.
func (p *Provider) ServeHTTP(w http.ResponseWriter, r *http.Request) {
	// Listening on loopback is not enough: a web page can point its own name at 127.0.0.1.
	if !auth.IsLoopback(r.Host) {
		http.Error(w, "The built-in provider answers only on loopback. To share this server, start it with --oidc-issuer.", http.StatusForbidden)
		return
	}
	w.Header().Set("Cache-Control", "no-store")
	p.handler.ServeHTTP(w, r)
}

func (p *Provider) ask(w http.ResponseWriter, r *http.Request) {
	request, err := p.issuer.Parse(r.URL.Query())
	if err != nil {
		startAgain(w, err)
		return
	}
	p.showForm(w, r, request, "")
}

func (p *Provider) signIn(w http.ResponseWriter, r *http.Request) {
	if err := r.ParseForm(); err != nil {
		startAgain(w, errors.New("the form is too large or malformed"))
		return
	}
	request, err := p.issuer.Parse(r.PostForm)
	if err != nil {
		startAgain(w, err)
		return
	}
	person := Person{Name: r.PostForm.Get("name"), Email: r.PostForm.Get("email")}
	sameEmail := func(known Person) bool { return access.FoldEmail(known.Email) == access.FoldEmail(person.Email) }
	if i := slices.IndexFunc(p.cfg.People, sameEmail); i >= 0 {
		person = p.cfg.People[i]
	}
	if refusal := person.check(); refusal != nil {
		p.showForm(w, r, request, refusal.Message)
		return
	}
	p.issuer.Approve(w, r, request, person.claims())
}

// showForm puts the whole request in the form, so that nothing is kept until someone is chosen.
func (p *Provider) showForm(w http.ResponseWriter, r *http.Request, request issuer.Request, message string) {
	p.cfg.Chooser(w, r, Page{Action: Path + issuer.AuthorizePath, Hidden: request.Params(), People: p.cfg.People, Error: message})
}

// startAgain is mostly seen on a form that was left open while the server restarted.
func startAgain(w http.ResponseWriter, err error) {
	http.Error(w, fmt.Sprintf("This sign-in cannot go on (%v). Open Assent's front page and sign in again.", err), http.StatusBadRequest)
}
