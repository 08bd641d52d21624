/* An int8 convolution that knows nothing but the header. Writes its result to standard output. */
#include <stdio.h>

#include "conv.h"

static int weight(int index) {
#ifdef INT4
    int nibble = (conv_filter[index / 2] >> (index % 2 * 4)) & 15;
    return nibble < 8 ? nibble : nibble - 16;
#else
    return conv_filter[index];
#endif
}

static int32_t rescale(int32_t sum, int32_t multiplier, int shift) {
    int right = shift < 0 ? -shift : 0;
    int64_t high = ((int64_t)sum * (1 << (shift + right)) * multiplier + (1 << 30)) >> 31;
    int64_t magnitude = ((high < 0 ? -high : high) + ((1 << right) >> 1)) >> right;
    return (int32_t)(high < 0 ? -magnitude : magnitude);
}

int main(void) {
    const int32_t *in = conv_input_dims, *window = conv_filter_dims, *out = conv_output_dims;
    for (int n = 0; n < CONV_OUTPUT_SIZE; n++) {
        int channel = n % out[3], column = n / out[3] % out[2], row = n / out[3] / out[2];
        int32_t sum = conv_bias[channel];
        for (int k = 0; k < window[1] * window[2] * in[3]; k++) {
            int y = row * CONV_STRIDE_H - CONV_PADDING_HEIGHT + k / in[3] / window[2] * CONV_DILATION_H_FACTOR;
            int x = column * CONV_STRIDE_W - CONV_PADDING_WIDTH + k / in[3] % window[2] * CONV_DILATION_W_FACTOR;
            if (y >= 0 && y < in[1] && x >= 0 && x < in[2]) {
                int value = conv_input[(y * in[2] + x) * in[3] + k % in[3]] + CONV_INPUT_OFFSET;
                sum += value * weight(channel * window[1] * window[2] * in[3] + k);
            }
        }
        sum = rescale(sum, conv_output_multiplier[channel], conv_output_shift[channel]) + CONV_OUTPUT_OFFSET;
        sum = sum < CONV_ACTIVATION_MIN ? CONV_ACTIVATION_MIN : sum > CONV_ACTIVATION_MAX ? CONV_ACTIVATION_MAX : sum;
        if (sum != conv_output[n]) {
            return 1;
        }
        putchar(sum);
    }
    return (uintptr_t)conv_model % 16 != 0;
}
