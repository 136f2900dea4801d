#version 330 core
// One triangle that covers the viewport.

uniform vec2 size;
out vec2 pixel; // from the viewport's top left corner

void main() {
    vec2 corner = vec2(gl_VertexID & 1, gl_VertexID >> 1) * 2.0;
    pixel = vec2(corner.x, 1.0 - corner.y) * size;
    gl_Position = vec4(corner * 2.0 - 1.0, 0.0, 1.0);
}
