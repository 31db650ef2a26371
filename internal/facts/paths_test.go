package facts

import "testing"

func TestWithin(t *testing.T) {
	roots := []string{"/ci/my shop/", "/ci", `c:\ci\shop`, "example.com/shop"}
	for reported, want := range map[string]bool{
		"src/cart.go":                       true,
		"./src/cart.go":                     true,
		`src\cart.go`:                       true,
		"/ci/my shop/src/cart.go":           true,
		"file:///ci/my%20shop/src/cart.go":  true,
		"file:///C:/ci/shop/src/cart.go":    true,
		"example.com/shop/src/cart.go":      true,
		"/elsewhere/vendor/src/cart.go":     true,
		"example.com/shopping/src/cart.go":  true,
		"/ci/my shop/vendor/src/cart.go":    false,
		`C:\ci\shop\vendor\src\cart.go`:     false,
		"example.com/shop/vendor/src/a.go":  false,
		"/ci/my shop/src/../vendor/cart.go": false,
		"/elsewhere/mysrc/cart.go":          false,
		"":                                  false,
	} {
		if got := within([]string{"src/**"}, roots, reported); got != want {
			t.Errorf("%q is within src/**: %v, want %v", reported, got, want)
		}
		if !within(nil, roots, reported) {
			t.Errorf("%q is not within a check without paths", reported)
		}
	}
}
