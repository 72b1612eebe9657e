package main

// abortError is the panic value that ends a measurement. No step of a measurement can continue after
// an error, so the steps call must or abortOnError, and catchAbort returns the error for the rows.
type abortError struct{ error }

func abortOnError(err error) {
	if err != nil {
		panic(abortError{err})
	}
}

// must returns value, or aborts the measurement with err.
func must[T any](value T, err error) T {
	abortOnError(err)
	return value
}

// catchAbort calls measure, and returns the error with which it aborted, or nil. Any other panic continues.
func catchAbort(measure func()) (err error) {
	defer func() {
		switch recovered := recover().(type) {
		case nil:
		case abortError:
			err = recovered.error
		default:
			panic(recovered)
		}
	}()
	measure()
	return nil
}
