package backup

import "testing"

func TestAProgramIsGivenNoPasswordAndNoOptionOfThePool(t *testing.T) {
	for url, want := range map[string]string{
		"postgres://ada:hu%2Fsh@db:5433/assent?pool_max_conns=4&sslmode=verify-full": "postgres://ada@db:5433/assent?sslmode=verify-full",
		"postgresql://ada:h@u?sh@db/assent":                                          "postgresql://ada@db/assent?",
		"postgres:///assent?password=hush&host=/a%20b&sslpassword=hush&user=a@b":     "postgres:///assent?host=/a%20b&user=a@b",
	} {
		if got := withoutSecrets(url); got != want {
			t.Errorf("%s gives %s, want %s", url, got, want)
		}
	}
}
