package handlers

import (
	"encoding/json"
	"errors"
	"net/http"
	"net/url"
	"strings"
	"time"

	"assent/internal/base/digest"
	"assent/internal/base/problem"
	"assent/internal/infra/auth"
	"assent/internal/model/access"
	"assent/internal/service"
	"assent/web/account"
	"assent/web/ui"
)

// CallbackPath is where the provider sends the browser back to.
const CallbackPath = "/auth/callback"

const (
	sessionCookie   = "session"
	signedOutCookie = "signed_out"
	loginLife       = 15 * time.Minute
	signedOutLife   = 365 * 24 * time.Hour // a provider's own session can last for months
)

func (s *server) sessionSecret(r *http.Request) string {
	return strings.Join(s.cookies.get(r, sessionCookie), "")
}

func (s *server) session(r *http.Request) (service.Caller, error) {
	secret := s.sessionSecret(r)
	if secret == "" {
		return service.Caller{}, problem.New(problem.Unauthenticated, "You are not signed in, so nothing was done.")
	}
	return s.Service.SessionCaller(r.Context(), secret, showing(r) == service.Opened)
}

// loginCookie gives each sign-in its own cookie, so that several tabs can sign in at once.
func loginCookie(state string) string {
	return "login_" + strings.TrimPrefix(digest.OfBytes([]byte(state)), digest.Prefix)[:12]
}

func (s *server) login(w http.ResponseWriter, r *http.Request) {
	s.startLogin(w, r, r.URL.Query().Get("return"))
}

// startLogin sends the browser to the provider, and remembers where it was going.
func (s *server) startLogin(w http.ResponseWriter, r *http.Request, going string) {
	going = returnPath(going)
	// Redirect to the base URL's host first, so that the cookie is set where the provider's callback arrives. Do it
	// only once, or a proxy that rewrites Host would cause a redirect loop.
	if !strings.HasSuffix(s.Service.BaseURL, "://"+r.Host) && !r.URL.Query().Has("moved") {
		http.Redirect(w, r, s.Service.BaseURL+"/auth/login?moved&return="+url.QueryEscape(going), http.StatusFound)
		return
	}
	s.rememberPage(w, r, going)
	if s.Local != nil {
		s.askForLink(w, r)
		return
	}
	login := auth.NewLogin()
	// A cookie without a session means an idle timeout or a forced sign-out. Have the provider prompt, or it would
	// sign them straight back in.
	ended := s.cookies.has(r, signedOutCookie) || s.cookies.get(r, sessionCookie) != nil
	login.AskAgain = ended && !r.URL.Query().Has("confirmed")
	s.sendToProvider(w, r, login, going)
}

func (s *server) sendToProvider(w http.ResponseWriter, r *http.Request, login auth.Login, going string) {
	kept, err := json.Marshal(login)
	var address string
	if err == nil {
		address, err = s.Provider.AuthURL(r.Context(), login)
	}
	if err == nil {
		err = s.cookies.set(w, r, loginCookie(login.State), loginLife, string(kept), going)
	}
	if err != nil {
		s.failPage(w, r, err)
		return
	}
	http.Redirect(w, r, address, http.StatusFound)
}

func (s *server) callback(w http.ResponseWriter, r *http.Request) {
	login, going, err := s.takeLogin(w, r)
	if err == nil {
		err = s.finishLogin(w, r, login)
	}
	switch notAsked, unconfirmed := errors.AsType[*auth.NotAskedError](err); {
	case errors.Is(err, auth.ErrScopeRefused):
		s.Log.Warn("the sign-in provider refused an optional scope, so people sign in without any. Allow it for Assent's client, or set --oidc-scopes")
		again := auth.NewLogin()
		again.AskAgain, again.BasicScopes = login.AskAgain, true
		s.sendToProvider(w, r, again, going)
	case unconfirmed:
		page := account.IsThisYouPage(notAsked.Person.Name, notAsked.Person.Email, ui.SignInPath(going))
		s.render(w, r, s.env(w, r, service.Caller{}, ""), http.StatusOK, page)
	case err != nil:
		s.failPage(w, r, err)
	default:
		http.Redirect(w, r, s.Service.BaseURL+going, http.StatusSeeOther)
	}
}

// takeLogin returns the sign-in that a callback belongs to, and where the browser was going.
func (s *server) takeLogin(w http.ResponseWriter, r *http.Request) (login auth.Login, going string, err error) {
	if err := s.limit(w, r, service.Caller{}, nil); err != nil {
		return login, "", err
	}
	kept := s.cookies.take(w, r, loginCookie(r.URL.Query().Get("state")))
	if len(kept) != 2 {
		return login, "", problem.New(problem.Unauthenticated, "This sign-in took too long, or was begun in another browser. Sign in again.")
	}
	err = json.Unmarshal([]byte(kept[0]), &login)
	return login, kept[1], err
}

func (s *server) finishLogin(w http.ResponseWriter, r *http.Request, login auth.Login) error {
	person, err := s.Provider.Exchange(r.Context(), login, r.URL.Query())
	if err != nil {
		return err
	}
	s.cookies.take(w, r, returnCookie)
	return s.startSession(w, r, person)
}

// startSession signs a browser in, in place of any session that it had.
func (s *server) startSession(w http.ResponseWriter, r *http.Request, person access.Identity) error {
	if err := s.endSession(r); err != nil {
		return err
	}
	secret, err := s.Service.StartSession(r.Context(), person, browserName(r.UserAgent()))
	if err != nil {
		return err
	}
	s.cookies.take(w, r, signedOutCookie)
	return s.cookies.set(w, r, sessionCookie, service.SessionLife, secret)
}

// browserName names a browser from its User-Agent. Order matters: Edge's also says Chrome, and Chrome's says Safari.
func browserName(userAgent string) string {
	first := func(names ...[2]string) string {
		for _, name := range names {
			if strings.Contains(userAgent, name[0]) {
				return name[1]
			}
		}
		return ""
	}
	browser := first([2]string{"Edg", "Edge"}, [2]string{"Firefox/", "Firefox"}, [2]string{"Chrome/", "Chrome"}, [2]string{"CriOS/", "Chrome"}, [2]string{"Safari/", "Safari"})
	system := first([2]string{"Android", "Android"}, [2]string{"like Mac OS X", "iOS"}, [2]string{"Mac OS X", "macOS"}, [2]string{"Windows", "Windows"}, [2]string{"Linux", "Linux"})
	if browser == "" || system == "" {
		return browser
	}
	return browser + " on " + system
}

func (s *server) endSession(r *http.Request) error {
	if secret := s.sessionSecret(r); secret != "" {
		return s.Service.EndSession(r.Context(), secret)
	}
	return nil
}

// logout also notes that the provider should ask again next time, and not sign the same person straight back in.
func (s *server) logout(w http.ResponseWriter, r *http.Request) {
	err := s.endSession(r)
	if err == nil {
		s.cookies.take(w, r, sessionCookie)
		s.cookies.take(w, r, returnCookie) // whoever signs in next starts in their own inbox
		err = s.cookies.set(w, r, signedOutCookie, signedOutLife, "yes")
	}
	if err != nil {
		s.failPage(w, r, err)
		return
	}
	http.Redirect(w, r, "/auth/signed-out", http.StatusSeeOther)
}

func (s *server) signedOut(w http.ResponseWriter, r *http.Request) {
	page := account.SignedOutPage()
	if s.Local != nil {
		page = account.LocalSignInPage(s.Local.Given())
	}
	s.render(w, r, s.env(w, r, service.Caller{}, ""), http.StatusOK, page)
}
