package glob_test

import (
	"testing"

	"assent/internal/base/glob"
)

func TestWhichCasesAreOneTest(t *testing.T) {
	for _, c := range []struct {
		a, b string
		one  bool
	}{
		{"tests.test_cart.test_total[1-2]", "tests.test_cart.test_total[<Cart at 0x7f3a>-[3]]", true},
		{"example.com/cart.TestTotal/empty", "example.com/cart.TestTotal/seed_8812/again", true},
		{"CartTest.total(int)[1]", "CartTest.total(int)[2]", true},
		{"CartTest.[1] apple, pear", "CartTest.[2] plum", true},
		{`Shop.CartTests.Total(price: 3, name: "a)")`, `Shop.CartTests.Total(price: 4, name: "b)")`, true},
		{"CartTest.testTotal with data set #0", `CartTest.testTotal with data set "empty"`, true},
		{"cart adds 1 + 2 to get 3", "cart adds 10 + 2.5 to get 12.5", true},
		{"order 3f2b8c1e-9d4a-4f6b-8e21-0a7c5d9e1b34 is saved", "order 7a1c0d22-1b3e-4c5d-9f60-2e8b4a6c7d01 is saved", true},
		{"expires at 2027-01-15T12:00:00Z", "expires at 2027-02-01T08:30:10Z", true},
		{`greets "Ada"`, `greets "Bo"`, true},
		{"greets 'Ada' kindly", "greets 'Bo' kindly", true},

		{"tests.test_cart.test_total[1]", "tests.test_cart.test_tax[1]", false},
		{"example.com/cart.TestTotal/empty", "example.com/cart.TestTax/empty", false},
		{"example.com/cart.TestTotal", "example.com/shop.TestTotal", false},
		{"example.com/cart.TestTotal", "example.com/cart.TestTotal/empty", false},
		{"app/[id]/page.test.ts.loads [fast]", "app/[id]/page.test.ts.saves [fast]", false},
		{"test_oauth1", "test_oauth2", false},
		{"test_v_1", "test_v_2", false},
		{"it's the user's cart", "it's the guest's cart", false},
		{"smiles :( when it loads", "smiles :( when it saves", false},
	} {
		if a, b := glob.WithoutParameters(c.a), glob.WithoutParameters(c.b); (a == b) != c.one {
			t.Errorf("%q and %q give %q and %q", c.a, c.b, a, b)
		}
	}
}
