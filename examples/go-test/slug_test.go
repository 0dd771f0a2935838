package slug

import "testing"

func TestMake(t *testing.T) {
	for _, c := range []struct{ name, title, want string }{
		{"spaces", "Hello  World", "hello-world"},
		{"punctuation", "What's new?", "what-s-new"},
	} {
		t.Run(c.name, func(t *testing.T) {
			if got := Make(c.title); got != c.want {
				t.Errorf("Make(%q) = %q, want %q", c.title, got, c.want)
			}
		})
	}
}

func TestAccents(t *testing.T) {
	t.Skip("accents are not folded yet")
}
