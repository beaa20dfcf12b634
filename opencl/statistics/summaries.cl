// Turns a row of counters into numbers or a table. A work-group takes one row, and each of its
// work-items a run of the bins. The CPU compiles this text too: see
// src/filters/statistics/kernel_text.hpp.

// This enum and Settings must match those in src/filters/statistics/summary.hpp.
enum { MINIMUM, MAXIMUM, MEAN, DEVIATION, RANK, RANK_HIGH_BITS, RANK_LOW_BITS, OTSU, TRIANGLE, LEVELS, CLIPPED_LEVELS, HISTOGRAM };

typedef struct {
    // A percentile as a fraction: its 96 bits after the point, in two halves.
    ulong fractionHigh, fractionLow;
    ulong clipLimit;
    float levelsPerSample;
    int entries;  // How many bins a histogram has.
} Settings;

// One way to split the samples in two, for Otsu's method.
typedef struct {
    ulong count, sum;  // These cover the samples up to the threshold.
    float score;       // Negative if either part is empty.
    int threshold;
} Parting;

typedef struct {
    GLOBAL const ulong* counts;
    int bins, depth;
    GLOBAL const ulong* earlier;  // The same row of the second source.
    GLOBAL const float* edges;
    GLOBAL uchar* out;
    ulong entryBytes;
    LOCAL ulong* totals;  // This and `partings` have an element for each work-item.
    LOCAL Parting* partings;
    Settings settings;
} Row;

#define FIRST_OWN_BIN(row) ((row).bins * ITEM / GROUP_SIZE)
#define FOR_OWN_BINS(bin, row) for (int bin = FIRST_OWN_BIN(row); bin < (row).bins * (ITEM + 1) / GROUP_SIZE; ++bin)

typedef struct {
    ulong before, total;
} Scan;

// Adds up `own` over the work-items before this one, and over all of them. The whole group calls
// this.
INLINE Scan scan(Row row, ulong own) {
    waitForGroup();
    row.totals[ITEM] = own;
    waitForGroup();
    Scan sums = {0, 0};
    IN_BATCHES for (int item = 0; item < GROUP_SIZE; ++item) {
        sums.before += item < ITEM ? row.totals[item] : 0;
        sums.total += row.totals[item];
    }
    return sums;
}

INLINE Scan scanCounts(Row row, ulong limit) {
    ulong own = 0;
    IN_BATCHES FOR_OWN_BINS(bin, row) {
        own += min(row.counts[bin], limit);
    }
    return scan(row, own);
}

INLINE void giveNumber(Row row, float number) {
    *(GLOBAL float*)row.out = number;
}

INLINE void giveLevel(Row row, int bin, float level) {
    // Floats from 2^23 to 2^24 are whole numbers, so the sum rounds.
    const int rounded = min((int)(level + 0x1p23f) - (1 << 23), row.bins - 1);
    if (row.depth == DEPTH_8U) {
        row.out[bin * row.entryBytes] = (uchar)rounded;
    } else {
        *(GLOBAL ushort*)(row.out + bin * row.entryBytes) = (ushort)rounded;
    }
}

INLINE float meanOrDeviation(Row row, bool isMean) {
    Ruler ruler = {(float)lowestOf(row.depth), 0, 1, 0};
    if (row.depth == DEPTH_32F) {
        ruler = rulerOf(row.earlier);
        if (!isFinite(ruler)) {
            return isMean ? ruler.lowest + ruler.highest : NAN;
        }
    }
    const ulong count = row.counts[SAMPLES];
    const ulong sum = row.counts[STEPS];
    if (isMean) {
        // The whole steps come first, so that the mean of a flat image is exact.
        const ulong whole = sum / count;
        return fma(ratio((float)(sum % count), (float)count), ruler.step, fma((float)whole, ruler.step, ruler.lowest));
    }
    const Wide squares =
        wideMulAdd(wide(row.counts[SQUARES_HIGH]), wide(1 << HALF_SQUARE_BITS), wide(row.counts[SQUARES_LOW]));
    const Wide spread = wideDifference(wideProduct(wide(count), squares), wideProduct(wide(sum), wide(sum)));
    return ratio(root(wideScaled(spread)) * 0x1p20f, (float)count) * ruler.step;
}

// Computes floor(fraction * last) as doubles would, which round the product to 53 bits first.
INLINE ulong rankOf(Settings settings, ulong last) {
    const Wide fraction = wideMulAdd(wide(settings.fractionHigh), wide((ulong)1 << 48), wide(settings.fractionLow));
    const Wide exact = wideProduct(fraction, wide(last));
    ulong wholeRange = 1;
    while (wholeRange <= wideHalf(exact, 3)) {
        wholeRange *= 2;
    }
    // Half of a double's last bit is 2^-54 of that range.
    return wideHalf(wideMulAdd(wide(wholeRange), wide((ulong)1 << (96 - 54)), exact), 3);
}

INLINE void findRank(Row row, int kind) {
    const Scan counts = scanCounts(row, ~(ulong)0);
    GLOBAL ulong* const found = (GLOBAL ulong*)row.out;
    if (counts.total == 0) {
        if (ITEM == 0 && kind == RANK_HIGH_BITS) {
            found[0] = found[1] = 0;
        } else if (ITEM == 0) {
            giveNumber(row, NAN);
        }
        return;
    }
    const ulong rank = kind == RANK_LOW_BITS ? row.earlier[1] : rankOf(row.settings, counts.total - 1);
    ulong before = counts.before;
    FOR_OWN_BINS(bin, row) {
        if (rank >= before && rank - before < row.counts[bin]) {
            if (kind == RANK_HIGH_BITS) {
                found[0] = bin;
                found[1] = rank - before;
            } else {
                giveNumber(row, kind == RANK ? (float)(bin + lowestOf(row.depth))
                                             : valueOfKey((uint)row.earlier[0] << 16 | (uint)bin));
            }
        }
        before += row.counts[bin];
    }
}

// The variance between the parts is in proportion to gap^2 / (count below * count above).
INLINE Wide gapOf(Parting part, Parting all) {
    return wideDifference(wideProduct(wide(all.sum), wide(part.count)), wideProduct(wide(all.count), wide(part.sum)));
}

INLINE Wide crossScore(Parting part, Parting other, Parting all) {
    const Wide gap = gapOf(part, all);
    return wideProduct(wideProduct(gap, gap), wideProduct(wide(other.count), wide(all.count - other.count)));
}

// On a tie, `lower` wins. The float scores decide unless they are close, and then exact integers
// do.
INLINE Parting better(Parting lower, Parting higher, Parting all) {
    if (higher.score < 0 || higher.score < lower.score * 0.99999f) {
        return lower;
    }
    if (lower.score < higher.score * 0.99999f) {
        return higher;
    }
    return wideIsLess(crossScore(lower, higher, all), crossScore(higher, lower, all)) ? higher : lower;
}

INLINE void findOtsu(Row row) {
    ulong ownSum = 0;
    IN_BATCHES FOR_OWN_BINS(bin, row) {
        ownSum += row.counts[bin] * bin;
    }
    const Scan counts = scanCounts(row, ~(ulong)0);
    const Scan sums = scan(row, ownSum);
    const Parting all = {counts.total, sums.total, -1, 0};
    Parting best = all;
    Parting part = {counts.before, sums.before, 0, 0};
    FOR_OWN_BINS(bin, row) {
        part.count += row.counts[bin];
        part.sum += row.counts[bin] * bin;
        // An empty bin parts the samples as the one before it does.
        if (row.counts[bin] > 0 && part.count < all.count) {
            const float gap = wideScaled(gapOf(part, all)) * 0x1p40f;
            part.score = gap / (float)part.count * (gap / (float)(all.count - part.count));
            part.threshold = bin;
            best = better(best, part, all);
        }
    }
    row.partings[ITEM] = best;
    for (int apart = 1; apart < GROUP_SIZE; apart *= 2) {
        waitForGroup();
        if (ITEM % (2 * apart) == 0 && ITEM + apart < GROUP_SIZE) {
            row.partings[ITEM] = better(row.partings[ITEM], row.partings[ITEM + apart], all);
        }
    }
    if (ITEM == 0) {
        giveNumber(row, (float)row.partings[0].threshold);
    }
}

// The bin farthest below the line from the peak to the end of the longer tail, by imgproc's rules.
INLINE int triangleThreshold(Row row) {
    int first = row.bins;
    int last = 0;
    int peak = 0;
    ulong height = 0;
    IN_BATCHES for (int bin = 0; bin < row.bins; ++bin) {
        const ulong count = row.counts[bin];
        first = count > 0 ? min(first, bin) : first;
        last = count > 0 ? bin : last;
        peak = count > height ? bin : peak;
        height = max(height, count);
    }
    first = max(first - 1, 0);
    last = min(last + 1, row.bins - 1);
    const int way = peak - first < last - peak ? -1 : 1;
    const int end = way > 0 ? first : last;
    const ulong length = way * (peak - end);
    int farthest = end;
    ulong distance = 0;
    for (int bin = end + way; bin != peak + way; bin += way) {
        const ulong line = height * (way > 0 ? bin : row.bins - 1 - bin);
        if (line > length * row.counts[bin] + distance) {
            distance = line - length * row.counts[bin];
            farthest = bin;
        }
    }
    return farthest - way;
}

// The table of equalizeHist. The darkest samples become black, and do not count.
INLINE void giveLevels(Row row) {
    const Scan counts = scanCounts(row, ~(ulong)0);
    ulong ownDarkest = 0;
    IN_BATCHES FOR_OWN_BINS(bin, row) {
        ownDarkest = counts.before == 0 && ownDarkest == 0 ? row.counts[bin] : ownDarkest;
    }
    const ulong darkest = scan(row, ownDarkest).total;
    const float scale = ratio((float)(row.bins - 1), (float)(counts.total - darkest));
    ulong below = counts.before;
    FOR_OWN_BINS(bin, row) {
        below += row.counts[bin];
        giveLevel(row, bin, darkest == counts.total ? (float)bin : (float)(max(below, darkest) - darkest) * scale);
    }
}

// The table of one cell of CLAHE. What is clipped off the bins is shared out among them all.
INLINE void giveClippedLevels(Row row) {
    const ulong samples = scanCounts(row, ~(ulong)0).total;
    const Scan kept = scanCounts(row, row.settings.clipLimit);
    const ulong toEach = (samples - kept.total) / row.bins;
    const int leftOver = (int)((samples - kept.total) % row.bins);
    // The samples that are left over go one each to bins this far apart, from the first bin on.
    const int apart = row.bins / max(leftOver, 1);
    int given = min(leftOver, (FIRST_OWN_BIN(row) + apart - 1) / apart);
    ulong below = kept.before + toEach * FIRST_OWN_BIN(row);
    FOR_OWN_BINS(bin, row) {
        given += given < leftOver && given * apart == bin ? 1 : 0;
        below += min(row.counts[bin], row.settings.clipLimit) + toEach;
        giveLevel(row, bin, (float)(below + given) * row.settings.levelsPerSample);
    }
}

// An 8-bit image was counted with a bin for each value, so the counts between each two edges are
// added up here.
INLINE void giveHistogram(Row row) {
    for (int entry = ITEM; entry < row.settings.entries; entry += GROUP_SIZE) {
        const bool isByValue = row.depth == DEPTH_8U;
        const int end = isByValue ? (int)row.edges[entry + 1] : entry + 1;
        ulong count = 0;
        for (int bin = isByValue ? (int)row.edges[entry] : entry; bin < end; ++bin) {
            count += row.counts[bin];
        }
        *(GLOBAL int*)(row.out + entry * row.entryBytes) = (int)min(count, (ulong)INT_MAX);
    }
}

INLINE float numberOf(Row row, int kind) {
    if (kind == TRIANGLE) {
        return (float)triangleThreshold(row);
    }
    if (kind == MINIMUM || kind == MAXIMUM) {
        return valueOfKey(kind == MAXIMUM ? (uint)row.counts[HIGHEST] : ~(uint)row.counts[INVERTED_LOWEST]);
    }
    return meanOrDeviation(row, kind == MEAN);
}

INLINE void summariseRow(Row row, int kind) {
    if (kind == RANK || kind == RANK_HIGH_BITS || kind == RANK_LOW_BITS) {
        findRank(row, kind);
    } else if (kind == OTSU) {
        findOtsu(row);
    } else if (kind == LEVELS) {
        giveLevels(row);
    } else if (kind == CLIPPED_LEVELS) {
        giveClippedLevels(row);
    } else if (kind == HISTOGRAM) {
        giveHistogram(row);
    } else if (ITEM == 0) {
        giveNumber(row, numberOf(row, kind));
    }
}
