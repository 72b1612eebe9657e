// Ripple reports the changes between revisions of an ESS specification, their compatibility and their impact.
package main

import (
	"os"

	"ripple/internal/cli"
)

func main() {
	os.Exit(cli.Main())
}
