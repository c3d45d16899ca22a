package spreadsheet

import (
	"math/rand/v2"
	"strings"
	"testing"

	"github.com/stretchr/testify/require"
)

func TestGuardMarksFormulasAndNothingElse(t *testing.T) {
	for text, cell := range map[string]string{
		"=1+1": "'=1+1", "+1": "'+1", "-sale": "'-sale", "@SUM(A1)": "'@SUM(A1)", "＝1": "'＝1", "  =1": "'  =1",
		"\t=1": "\t'=1", "a\r\n=1": "a\r\n'=1", "a;=1;=2": "a;'=1;'=2", "'=1": "''=1",
		"": "", "'tis": "'tis", "a-b": "a-b", "https://example.com/?a=1;b=2": "https://example.com/?a=1;b=2",
	} {
		require.Equal(t, cell, Guard(text))
	}
}

func TestUnguardUndoesGuard(t *testing.T) {
	random := rand.New(rand.NewPCG(1, 2))
	pieces := []string{"'", "'", "=", "-", "＠", ";", "\t", "\n", " ", `"`, "a", "$1", "\xff"}
	for range 20_000 {
		var text strings.Builder
		for range random.IntN(8) {
			text.WriteString(pieces[random.IntN(len(pieces))])
		}
		require.Equal(t, text.String(), Unguard(Guard(text.String())))
	}
}
