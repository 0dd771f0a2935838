// Package slug makes the last part of a URL from a title.
package slug

import (
	"strings"
	"unicode"
)

// Make joins the words of a title with hyphens, in lower case.
func Make(title string) string {
	words := strings.FieldsFunc(strings.ToLower(title), func(r rune) bool {
		return !unicode.IsLetter(r) && !unicode.IsDigit(r)
	})
	return strings.Join(words, "-")
}
