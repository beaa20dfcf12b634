// Unsigned integers of 288 bits, which hold any product that a summary needs. The CPU compiles this
// text too.

enum { WIDE_WORDS = 9 };

typedef struct {
    uint words[WIDE_WORDS];  // The least significant word comes first.
} Wide;

INLINE Wide wide(ulong value) {
    const Wide number = {{(uint)value, (uint)(value >> 32), 0, 0, 0, 0, 0, 0, 0}};
    return number;
}

// a * b + c
INLINE Wide wideMulAdd(Wide a, Wide b, Wide c) {
    UNROLL for (int i = 0; i < WIDE_WORDS; ++i) {
        ulong carry = 0;
        UNROLL for (int j = 0; i + j < WIDE_WORDS; ++j) {
            carry += (ulong)a.words[i] * b.words[j] + c.words[i + j];
            c.words[i + j] = (uint)carry;
            carry >>= 32;
        }
    }
    return c;
}

INLINE Wide wideProduct(Wide a, Wide b) {
    return wideMulAdd(a, b, wide(0));
}

INLINE bool wideIsLess(Wide a, Wide b) {
    bool isLess = false;
    UNROLL for (int i = 0; i < WIDE_WORDS; ++i) {
        isLess = a.words[i] != b.words[i] ? a.words[i] < b.words[i] : isLess;
    }
    return isLess;
}

// `a` is the larger.
INLINE Wide wideDifference(Wide a, Wide b) {
    ulong borrow = 0;
    UNROLL for (int i = 0; i < WIDE_WORDS; ++i) {
        const ulong word = (ulong)a.words[i] - b.words[i] - borrow;
        a.words[i] = (uint)word;
        borrow = word >> 63;
    }
    return a;
}

INLINE ulong wideHalf(Wide a, int word) {
    return a.words[word] | (ulong)a.words[word + 1] << 32;
}

// Converts a number below 2^128 to a float, times 2^-40 so that the float holds it.
INLINE float wideScaled(Wide a) {
    return fma((float)wideHalf(a, 2), 0x1p24f, (float)wideHalf(a, 0) * 0x1p-40f);
}
