package auth

import (
	"errors"
	"net/http"
	"net/http/httptest"
	"sync"
	"sync/atomic"
	"testing"
	"testing/synctest"
	"time"

	"golang.org/x/oauth2"

	"assent/internal/infra/auth/internal/issuer"
)

// keyServer answers without a network, so that the tests' clock can leap.
type keyServer struct {
	current atomic.Pointer[issuer.Server] // nil while it is down
	fetches atomic.Int64
}

func (s *keyServer) RoundTrip(r *http.Request) (*http.Response, error) {
	s.fetches.Add(1)
	current, recorder := s.current.Load(), httptest.NewRecorder()
	time.Sleep(10 * time.Millisecond)
	if current == nil {
		return nil, errors.New("down")
	}
	current.Routes().ServeHTTP(recorder, r)
	return recorder.Result(), nil
}

// rotate replaces the only key, and returns a token under the new one.
func (s *keyServer) rotate(t *testing.T) string {
	next, err := issuer.New("https://issuer.example", nil)
	if err != nil {
		t.Fatal(err)
	}
	token, err := next.Sign(issuer.Claims{"sub": "a"})
	if err != nil {
		t.Fatal(err)
	}
	s.current.Store(next)
	return token
}

func withKeys(t *testing.T, test func(t *testing.T, s *keyServer, want func(token, verdict string))) {
	t.Parallel()
	synctest.Test(t, func(t *testing.T) {
		s := &keyServer{}
		keys := &remoteKeys{address: "https://issuer.example" + issuer.KeysPath, client: &http.Client{Transport: s}}
		test(t, s, func(token, verdict string) {
			t.Helper()
			got := "good"
			if _, err := keys.VerifySignature(t.Context(), token); errors.Unwrap(err) != nil {
				got = "outage"
			} else if err != nil {
				got = "bad"
			}
			if got != verdict {
				t.Errorf("got %s, want %s", got, verdict)
			}
		})
		time.Sleep(time.Minute) // for a fetch that nobody waits for
	})
}

func TestAWithdrawnKeyIsBelievedForFiveMinutesAtMost(t *testing.T) {
	withKeys(t, func(t *testing.T, s *keyServer, want func(string, string)) {
		old := s.rotate(t)
		want(old, "good")
		s.rotate(t)
		time.Sleep(5*time.Minute - time.Second)
		want(old, "good")
		time.Sleep(time.Second)
		want(old, "bad")
		if n := s.fetches.Load(); n != 2 {
			t.Errorf("the keys were fetched %d times", n)
		}
	})
}

func TestKeysOutlastAnOutageOfAnHour(t *testing.T) {
	withKeys(t, func(t *testing.T, s *keyServer, want func(string, string)) {
		token := s.rotate(t)
		want(token, "good")
		up := s.current.Swap(nil)
		for range 59 {
			time.Sleep(time.Minute)
			want(token, "good")
		}
		time.Sleep(time.Minute)
		want(token, "outage")
		s.current.Store(up)
		want(token, "good")
	})
}

func TestUnknownKeysCostOneFetchASecondAndDelayNoKnownOne(t *testing.T) {
	withKeys(t, func(t *testing.T, s *keyServer, want func(string, string)) {
		unknown, known, began := s.rotate(t), s.rotate(t), time.Now()
		want(known, "good")
		var callers sync.WaitGroup
		for range 300 {
			time.Sleep(7 * time.Millisecond)
			callers.Go(func() { want(unknown, "bad") })
		}
		asked := time.Now()
		want(known, "good")
		if time.Since(asked) > 0 {
			t.Error("a known key waited")
		}
		want(s.rotate(t), "good")
		callers.Wait()
		if n, took := s.fetches.Load(), time.Since(began); n > 1+int64(took/time.Second) {
			t.Errorf("%d fetches in %s", n, took)
		}
	})
}

func TestGoogleIsAskedInItsOwnWay(t *testing.T) {
	var client oauth2.Config
	if address := client.AuthCodeURL("", askAgainOptions(google)...); address != "?client_id=&prompt=select_account&response_type=code" {
		t.Errorf("got %s", address)
	}
	if p := (&Provider{cfg: Config{Issuer: google}}); !p.asked(NewLogin(), claims{}) {
		t.Error("its account chooser does not count as asking")
	}
}
