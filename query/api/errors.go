package api

// ParameterError is an error that one value of a repeated parameter caused.
type ParameterError struct {
	// Parameter is the name in a URL, and Index the position of the value, from 0.
	Parameter string
	Index     int
	Err       error
}

func (e ParameterError) Error() string { return e.Err.Error() }
func (e ParameterError) Unwrap() error { return e.Err }
