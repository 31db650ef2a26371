package redact

import "testing"

func TestPasswordsLeaveAddresses(t *testing.T) {
	t.Parallel()
	for text, want := range map[string]string{
		"git push https://ada:hunter2@git.test/shop.git":  "git push https://ada:***@git.test/shop.git",
		"psql 'postgres://app:p@ss$w0rd@db:5432/x?a=b@c'": "psql 'postgres://app:***@db:5432/x?a=b@c'",
		"URL=redis://:a&b#c@cache make":                   "URL=redis://:***@cache make",
		"psql postgres://app@azure:'a;b'@db":              "psql postgres://app@azure:***@db",
		`psql postgres://app:a\&b@db`:                     "psql postgres://app:***@db",
		`{"a":"amqp://a:1@x","b":"amqp://b:2@[::1]"}`:     `{"a":"amqp://a:***@x","b":"amqp://b:***@[::1]"}`,
		"curl https://a:b@host;ssh@other":                 "curl https://a:***@host;ssh@other",
		"curl https://a:b@host?to=c@d":                    "curl https://a:***@host?to=c@d",
	} {
		got, removed := Passwords(text)
		if got != want || len(removed) == 0 {
			t.Errorf("%s became %s without %q, want %s", text, got, removed, want)
		}
	}
	for _, text := range []string{
		"git clone ssh://git@git.test:22/shop", "git clone git@git.test:shop.git", "curl http://localhost:3000/@vite/client",
		"curl https://other.test:443#@ours.test", `{"url":"http://localhost:3000","to":"ada@example.test"}`, `http://localhost:3000\nada@example.test`,
		"skopeo inspect docker://alpine:3.19@sha256:ab", "psql postgres://app:${PGPASSWORD}@db", `psql postgres://app:"$PASS"@db`,
		"curl https://a:$(cat token)@host", "curl https://a:***@host",
	} {
		if got, removed := Passwords(text); got != text || removed != nil {
			t.Errorf("%s became %s", text, got)
		}
	}
}
