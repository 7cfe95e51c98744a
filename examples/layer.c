// One layer of a neural network, applied again and again. It prints a checksum.
#include <stdio.h>

void layer(int n, float *restrict out, const float *weights, const float *in) {
    for (int i = 0; i < n; i++) {
        float sum = 0;
        for (int j = 0; j < n; j++)
            sum += weights[i * n + j] * in[j];
        out[i] = sum;
    }
}

enum { N = 512 };
static float weights[N * N], even[N], odd[N];

int main(void) {
    for (int i = 0; i < N * N; i++)
        weights[i] = 1.0f / N;
    even[0] = N;
    for (int round = 0; round < 4000; round++) {
        layer(N, odd, weights, even);
        layer(N, even, weights, odd);
    }
    printf("%g\n", even[7]);
}
