package org.nexq.model;

/** A {@code byte[]}, in each of the ways that its length is known. */
record BytesCodec(Length length, int fixedSize) implements ValueCodec {
    enum Length {
        U32,
        U16,
        FIXED,
        REST
    }

    static BytesCodec of(Marks marks) {
        if (marks.take(QBuffer.class).isPresent()) {
            return new BytesCodec(Length.U16, 0);
        }
        return marks.take(Raw.class)
                .map(raw ->
                        raw.value() < 0 ? new BytesCodec(Length.REST, 0) : new BytesCodec(Length.FIXED, raw.value()))
                .orElse(new BytesCodec(Length.U32, 0));
    }

    @Override
    public Object read(NexReader in) {
        return switch (length) {
            case U32 -> in.buffer();
            case U16 -> in.qBuffer();
            case FIXED -> in.raw(fixedSize);
            case REST -> in.raw(in.remaining());
        };
    }

    @Override
    public void write(NexWriter out, Object value) {
        byte[] bytes = (byte[]) value;
        if (length == Length.FIXED && bytes.length != fixedSize) {
            throw new IllegalArgumentException("it has " + bytes.length + " bytes, not " + fixedSize);
        }
        switch (length) {
            case U32 -> out.buffer(bytes);
            case U16 -> out.qBuffer(bytes);
            case FIXED, REST -> out.raw(bytes);
        }
    }

    @Override
    public Object absent() {
        return new byte[fixedSize];
    }

    @Override
    public String describe(Object value) {
        return Describe.bytes((byte[]) value);
    }
}
