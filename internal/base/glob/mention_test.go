package glob

import "testing"

func TestAnIDIsMentionedOnlyAsWholeWords(t *testing.T) {
	others := []Words{WordsOf("FR-1"), WordsOf("FR-1.2"), WordsOf("FR-1a"), WordsOf("admin-user-login")}
	for _, row := range []struct {
		id, name string
		want     bool
	}{
		{"FR-1", "FR-1 shows totals", true},
		{"FR-1", "TestFR1ShowsTotals", true},
		{"FR-1", "TestFR_1/empty", true},
		{"FR-1", "test_fr_1_404_page", true},
		{"FR-1", "FR-10 and FR-1", true},
		{"FR-1", "TestFR10", false},
		{"FR-1", "test_fr_10", false},
		{"FR-1", "TestNFR1", false},
		{"FR-1", "test_fr_1_2", false},
		{"FR-1", "test_fr_1a", false},
		{"FR-1.2", "test_fr_1_2", true},
		{"FR-1.2", "test_fr_12", false},
		{"FR-12", "test_fr_1_2", false},
		{"user-login", "TestUserLogin", true},
		{"user-login", "TestUserLogins", false},
		{"user-login", "TestAdminUserLogin", false},
		{"oauth2-login", "TestOAuth2Login", true},
		{"вход", "test_Вход", true},
		{"--", "anything", false},
	} {
		if got := WordsOf(row.name).Mentions(WordsOf(row.id), others); got != row.want {
			t.Errorf("%q mentions %q: got %t", row.name, row.id, got)
		}
	}
}
