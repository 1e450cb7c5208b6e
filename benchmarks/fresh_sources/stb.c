// Write a picture as PNG and as JPEG, read each back, and print hashes of the files and of the pixels.
#include <stdint.h>
#include <stdio.h>
#include <string.h>

#define STB_IMAGE_IMPLEMENTATION
#define STB_IMAGE_WRITE_IMPLEMENTATION
#define STBI_ONLY_JPEG
#define STBI_ONLY_PNG
#define STBI_NO_STDIO
#define STBI_WRITE_NO_STDIO
#include <stb/stb_image.h>
#include <stb/stb_image_write.h>

enum { WIDTH = 131, HEIGHT = 77 };
static unsigned char picture[HEIGHT][WIDTH][3], file[1 << 18];
static int length;

static void append(void *context, void *data, int size) {
  memcpy(file + length, data, size);
  length += size;
}

static unsigned long long hash(const unsigned char *data, int size) {
  uint64_t sum = 0;
  for (int i = 0; i < size; i++) sum = sum * 1000003 + data[i];
  return sum;
}

static void read_back(const char *name) {
  for (int wanted = 1; wanted <= 4; wanted++) {
    int width, height, channels;
    unsigned char *pixels = stbi_load_from_memory(file, length, &width, &height, &channels, wanted);
    int is_exact = wanted == 3 && !memcmp(pixels, picture, sizeof picture);
    printf("%s %016llx %dx%dx%d %016llx%s\n", name, hash(file, length), width, height, wanted,
           hash(pixels, width * height * wanted), is_exact ? " exact" : "");
    stbi_image_free(pixels);
  }
  length = 0;
}

int main(void) {
  uint32_t state = 3;
  for (int y = 0; y < HEIGHT; y++)
    for (int x = 0; x < WIDTH; x++)
      for (int c = 0; c < 3; c++) {
        state = state * 1664525 + 1013904223;
        picture[y][x][c] = x * (c + 1) + y * y / (9 - c) + (state >> 28);
      }
  stbi_write_png_to_func(append, NULL, WIDTH, HEIGHT, 3, picture, 0);
  read_back("png");
  // Colour is subsampled at the lower quality only.
  for (int quality = 60; quality < 100; quality += 35) {
    stbi_write_jpg_to_func(append, NULL, WIDTH, HEIGHT, 3, picture, quality);
    read_back("jpeg");
  }
}
