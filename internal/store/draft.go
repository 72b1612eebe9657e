package store

import (
	"bytes"
	"context"
	"math/rand/v2"

	"github.com/klauspost/compress/zstd"

	"ripple/internal/ess/model"
)

// Draft is a writer's private copy of a system, including the batches that are not yet written.
// It traverses the graph in memory. Unlike a Snapshot it is mutable and not safe for concurrent use.
type Draft struct {
	*Snapshot
	// deltaEncoder has the blob deltaBase as its dictionary. An encoder reallocates its tables when it gains or loses
	// a dictionary, and indexes each one that it is given.
	baseEncoder, deltaEncoder *zstd.Encoder
	deltaBase                 model.Hash
}

// LoadDraft reads the generation of h from s, up to h.
func LoadDraft(ctx context.Context, s Store, h Head) (*Draft, error) {
	snapshot, err := newEmptySnapshot(s, h, nil).advanceTo(ctx, h)
	if err != nil {
		return nil, err
	}
	return &Draft{Snapshot: snapshot, baseEncoder: newEncoder(), deltaEncoder: newEncoder()}, nil
}

func newEncoder() *zstd.Encoder {
	encoder, _ := zstd.NewWriter(nil, zstd.WithEncoderConcurrency(1), zstd.WithEncoderCRC(false), // fails only on an invalid option
		zstd.WithZeroFrames(true), zstd.WithLowerEncoderMem(true))
	return encoder
}

// Preview applies part of the next batch, so that the rest can be computed from it.
func (d *Draft) Preview(part Batch) {
	if d.applyBatch(part); part.Revision != nil {
		d.Head.Seq++
	}
}

// nonceLimit keeps a nonce exactly representable as a floating-point JSON number.
const nonceLimit = 1 << 53

// Seal completes the batch whose parts were previewed, and returns it with its nonces set.
func (d *Draft) Seal(b Batch) Batch {
	b.PreviousNonce, b.Nonce = d.Head.Nonce, rand.Int64N(nonceLimit) // not security-sensitive
	d.Head.LSN, d.Head.Nonce = d.Head.LSN+1, b.Nonce
	return b
}

// PackBlob compresses content into one blob, or none if the generation already has hash.
// similarHash identifies stored content that probably resembles it, or is zero.
func (d *Draft) PackBlob(ctx context.Context, hash model.Hash, content []byte, similarHash model.Hash) ([]Blob, error) {
	if _, _, known := d.blobs.lookup(hash); known {
		return nil, nil
	}
	blob := Blob{Hash: hash, Base: d.blobs.chooseBase(similarHash)}
	encoder, options := d.deltaEncoder, []zstd.EOption{}
	if blob.Base == (model.Hash{}) {
		encoder = d.baseEncoder
		d.blobs.cacheContent(hash, content) // the next version is packed against it
	} else if blob.Base != d.deltaBase {
		base, err := d.ReadBlob(ctx, blob.Base)
		if err != nil {
			return nil, err
		}
		d.deltaBase, options = blob.Base, append(options, zstd.WithEncoderDictRaw(baseDictionary, base))
	}
	var packed bytes.Buffer
	if err := encoder.ResetWithOptions(&packed, options...); err != nil {
		return nil, err
	}
	if _, err := encoder.Write(content); err != nil {
		return nil, err
	}
	if err := encoder.Close(); err != nil {
		return nil, err
	}
	blob.Packed, blob.Size = packed.Bytes(), packed.Len()
	return []Blob{blob}, nil
}

// chooseBase returns the base for content that resembles the blob similarHash. Deltas grow over time,
// so once their total is twice the size of their base it evicts that base and returns zero, which starts a new one.
func (b *blobCache) chooseBase(similarHash model.Hash) model.Hash {
	b.mu.Lock()
	defer b.mu.Unlock()
	base := b.byHash[similarHash]
	if base.Base != (model.Hash{}) {
		base = b.byHash[base.Base]
	}
	if b.deltaBytes[base.Hash] >= 2*base.Size {
		b.cachedBytes -= len(b.contents[base.Hash])
		delete(b.contents, base.Hash)
		return model.Hash{}
	}
	return base.Hash
}
