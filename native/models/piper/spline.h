#pragma once

#include <span>

namespace syrinx::piper {

// Inverts a monotonic rational-quadratic spline (Durkan et al., "Neural Spline Flows"), which is the identity outside
// ±5. `parameters` are the logits of its bins' widths, those of their heights, and the raw slopes between bins.
float invertSpline(float y, std::span<const float> parameters, float logitScale);

}  // namespace syrinx::piper
