package notify

import (
	"errors"
	"net/http"
	"net/http/httptest"
	"strconv"
	"testing"
	"time"
)

func TestWhatAReceiversAnswerMeans(t *testing.T) {
	receiver := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		status, _ := strconv.Atoi(r.FormValue("status")) // the test wrote it
		w.Header().Set("Retry-After", r.FormValue("after"))
		w.WriteHeader(status)
	}))
	defer receiver.Close()
	config := allowing(t, "127.0.0.1")
	again, final, gone := Failure{}, Failure{Final: true}, Failure{Final: true, Gone: true}
	for query, want := range map[string]struct{ webhook, slack Failure }{
		"status=400":          {again, final},
		"status=403":          {again, final},
		"status=404":          {again, gone},
		"status=410":          {gone, gone},
		"status=429":          {again, again},
		"status=429&after=30": {Failure{RetryAfter: 30 * time.Second}, Failure{RetryAfter: 30 * time.Second}},
		"status=503&after=5":  {Failure{RetryAfter: 5 * time.Second}, Failure{RetryAfter: 5 * time.Second}},
	} {
		check := func(medium string, err error, want Failure) {
			got, failed := errors.AsType[*Failure](err)
			if !failed || got.Final != want.Final || got.Gone != want.Gone || got.RetryAfter != want.RetryAfter {
				t.Errorf("%s, %s: got %#v, want %#v", medium, query, err, want)
			}
		}
		target := receiver.URL + "?" + query
		check("webhook", config.Webhook(t.Context(), "msg_1", target, NewSecret(), about("Hello")), want.webhook)
		check("Slack", config.Slack(t.Context(), target, about("Hello")), want.slack)
	}
}
