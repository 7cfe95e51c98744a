/* Single loops: neighbours, strides, and a pointer as the counter. */

void smooth(float *out, const float *in, long n) {
    for (long i = 1; i < n - 1; i++)
        out[i] = (in[i - 1] + in[i] + in[i + 1]) / 3;
}

void swap_channels(short *frames, int count) {
    for (int i = 0; i < count; i++) {
        short left = frames[2 * i];
        frames[2 * i] = frames[2 * i + 1];
        frames[2 * i + 1] = left;
    }
}

void amplify(float *sample, const float *end, float gain) {
    for (; sample != end; sample++)
        *sample *= gain;
}
