#version 330 core
// Copies a QImage, whose bytes are blue, green, red and alpha.

uniform sampler2D picture;
in vec2 pixel;
out vec4 colour;

void main() {
    colour = texelFetch(picture, ivec2(pixel), 0).bgra;
}
