package testutil

// sampleStride is about the factor by which the race detector slows parsing and SQLite.
const sampleStride = 10

// SampleCount returns count, or a tenth of it, rounded up, under the race detector. It is for sweeps that repeat
// the same code paths on more data, and not for tests of concurrency.
func SampleCount(count int) int {
	if IsRaceEnabled {
		return (count + sampleStride - 1) / sampleStride
	}
	return count
}

// Sample returns SampleCount(len(items)) of items, in order and evenly spaced, including the last.
func Sample[T any](items []T) []T {
	sample := make([]T, SampleCount(len(items)))
	for i := range sample {
		sample[i] = items[(i+1)*len(items)/len(sample)-1]
	}
	return sample
}
