package auth_test

import (
	"errors"
	"testing"

	"assent/internal/base/problem"
	"assent/internal/infra/auth"
)

func TestNewNamesTheFlagAtFault(t *testing.T) {
	const good = "https://login.example"
	for _, row := range []struct{ issuer, id, secret, redirect, flag string }{
		{good, "id", "secret", redirectURL, ""},
		{good + "/realms/a/\n", "id\n", "secret\n", redirectURL, ""},
		{"http://127.0.0.1:9000", "id", "secret", redirectURL, ""},
		{"http://[::1]:9000/oidc", "id", "secret", redirectURL, ""},
		{"", "id", "secret", redirectURL, "--oidc-issuer"},
		{"login.example", "id", "secret", redirectURL, "--oidc-issuer"},
		{"http://login.example", "id", "secret", redirectURL, "--oidc-issuer"},
		{"http://localhost@login.example", "id", "secret", redirectURL, "--oidc-issuer"},
		{"ftp://localhost", "id", "secret", redirectURL, "--oidc-issuer"},
		{"https://me:password@login.example", "id", "secret", redirectURL, "--oidc-issuer"},
		{good + "?tenant=a", "id", "secret", redirectURL, "--oidc-issuer"},
		{good + "/.well-known/openid-configuration", "id", "secret", redirectURL, "--oidc-issuer"},
		{good, " ", "secret", redirectURL, "--oidc-client-id"},
		{good, "id", "", redirectURL, "--oidc-client-secret"},
		{good, "id", "secret", "/callback", "--base-url"},
	} {
		_, err := auth.New(auth.Config{Issuer: row.issuer, ClientID: row.id, ClientSecret: row.secret, RedirectURL: row.redirect})
		flag := ""
		if refusal, ok := errors.AsType[*problem.Error](err); ok {
			flag = refusal.Field
		}
		if flag != row.flag || (err == nil) != (row.flag == "") {
			t.Errorf("%+v: got %v", row, err)
		}
	}
}

func TestIsLoopback(t *testing.T) {
	for _, host := range []string{"localhost", "LocalHost:8080", "127.0.0.1", "127.8.9.10:1", "::1", "[::1]", "[::1]:8080", "::ffff:127.0.0.1"} {
		if !auth.IsLoopback(host) {
			t.Errorf("%q is loopback", host)
		}
	}
	for _, host := range []string{"", ":8080", "0.0.0.0:80", "[::]:80", "::1:80", "192.0.2.1", "localhost.example", "a.localhost", "127.0.0.1.example", "localhost:80@a.example", "127.1"} {
		if auth.IsLoopback(host) {
			t.Errorf("%q is not loopback", host)
		}
	}
}
