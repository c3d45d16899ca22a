package visits

import (
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"

	"terse/tests/harness"
	"terse/tests/support"
)

func TestALanguageRuleTakesEverySpellingOfItsLanguage(t *testing.T) {
	t.Parallel()
	app, pat := support.StartPremium(t)
	for _, c := range []struct{ rule, takes, leaves string }{
		{"no", "no nb nb-NO nn nn-NO no-NO", "da sv nl"},
		{"nb", "nb-NO no no-NO", "nn nn-NO"},
		{"nn", "nn-NO", "no nb"},
		{"no-NO", "nb-NO nn-NO", "no nb-SJ"},
		{"zh", "zh-CN zh-Hant-TW cmn-Hans yue-HK", "ja"},
		{"zh-Hant", "zh-TW zh-HK zh-Hant-CN", "zh zh-CN zh-Hans-HK"},
		{"zh-Hans", "zh zh-CN zh-SG", "zh-TW"},
		{"zh-TW", "zh-Hant-TW", "zh zh-HK zh-Hant"},
		{"sr-Latn", "sr-Latn-RS sh", "sr sr-RS"},
		{"es-419", "es-419 es-MX es-AR", "es es-ES pt-BR"},
		{"iw", "he-IL iw", "yi"},
		{"fil", "tl-PH", "fi"},
		{"ca-valencia", "ca-valencia ca-ES-valencia", "ca ca-ES"},
		{"pt-BR", "pt-br", "pt pt-PT *"},
		{"de", "de,nosuchlanguage;q=0.5 en;q=0.5,de de" + strings.Repeat(",en-GB;q=0.5", 30), "en,de de;q=0,en"},
	} {
		link := support.Controlled(pat, harness.Fields{
			"rules": []harness.Fields{{"languages": []string{c.rule}, "url": support.NumberedPage(1)}},
		})
		for to, headers := range map[string]string{support.NumberedPage(1): c.takes, support.SomePage: c.leaves} {
			for header := range strings.FieldsSeq(headers) {
				assert.Equal(t, to, app.WithHeader("Accept-Language", header).Visit(link.Code).Location, "the rule %s and %s", c.rule, header)
			}
		}
	}
}
