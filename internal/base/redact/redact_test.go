package redact_test

import (
	"testing"

	"assent/internal/base/redact"
)

var secrets = redact.From([]string{
	"API_TOKEN=hunter2-hunter2", "LONG_TOKEN=hunter2-hunter2-and-more", `PGPASSWORD=a "b" <c>/d`, "STRIPE_KEY=sk-made-up\n",
	"DATABASE_URL=postgres://app:made-up%2Fword@db/shop", "ASSENT_SECRETS=PIN, UNSET", "PIN=4711", "UNSET=",
	"USE_TOKEN=true", "ASSENT_TOKEN_FILE=/run/the-token", "PWD=/home/ada/shop", "GIT_CONFIG_KEY_0=user.name", "MAX_TOKENS=10000000",
})

func TestText(t *testing.T) {
	const harmless = "true /run/the-token /home/ada/shop user.name 10000000 PIN, UNSET"
	for text, want := range map[string]string{
		"Bearer hunter2-hunter2!":               "Bearer ${API_TOKEN}!",
		"hunter2-hunter2-and-more":              "${LONG_TOKEN}",
		`a "b" <c>/d`:                           "${PGPASSWORD}",
		`"a \"b\" <c>/d"`:                       `"${PGPASSWORD}"`,
		"?p=a+%22b%22+%3Cc%3E%2Fd":              "?p=${PGPASSWORD}",
		"sk-made-up 4711":                       "${STRIPE_KEY} ${PIN}",
		"postgres://app:made-up%2Fword@db/shop": "postgres://app:${DATABASE_URL:password}@db/shop",
		harmless:                                harmless,
	} {
		if got := secrets.Text(text); got != want || secrets.In(text) != (text != want) {
			t.Errorf("Text(%q) = %q, want %q", text, got, want)
		}
	}
}

func TestJSON(t *testing.T) {
	for raw, want := range map[string]string{
		`{"hunter2-hunter2": ["\u0068unter2-hunter2", true, null]}`: `{"${API_TOKEN}": ["${API_TOKEN}", true, null]}`,
		`{"pin": 4711, "big": 12345678901234567890, "path": "\\"}`:  `{"pin": "${PIN}", "big": 12345678901234567890, "path": "\\"}`,
		`{"cut": "hunter2-hunter2`:                                  `{"cut": "${API_TOKEN}`,
	} {
		if got := string(secrets.JSON([]byte(raw))); got != want {
			t.Errorf("JSON(%s) = %s, want %s", raw, got, want)
		}
	}
}
