// Command empty does nothing. The benchmark measures Ripple's start against it.
package main

func main() {}
