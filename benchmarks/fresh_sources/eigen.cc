// Small dense linear algebra, geometry and array expressions.
#include <Eigen/Dense>

using namespace Eigen;

Matrix4f invert(const Matrix4f& m) { return m.inverse(); }
Matrix4d compose(const Matrix4d& a, const Matrix4d& b) { return a * b + b.transpose(); }
Quaternionf turn(const Quaternionf& a, const Quaternionf& b) { return (a * b).conjugate(); }
Vector3d normal(const Vector3d& a, const Vector3d& b) { return a.cross(b).normalized(); }
void project(const MatrixXf& m, const VectorXf& x, VectorXf& y) { y.noalias() = m * x; }
void multiply(const MatrixXd& a, const MatrixXd& b, MatrixXd& c) { c.noalias() = a * b; }
Vector4d solve(const Matrix4d& m, const Vector4d& b) { return m.partialPivLu().solve(b); }
void soften(const ArrayXf& x, ArrayXf& y) { y = (x - x.maxCoeff()).exp() + x.tanh(); }
double spread(const ArrayXd& x) { return (x - x.mean()).square().sum(); }
int clipped_sum(const ArrayXi& x) { return x.abs().min(1000).sum(); }
void mix(const VectorXcf& a, const VectorXcf& b, VectorXcf& c) { c = a.cwiseProduct(b.conjugate()); }
void round_off(const ArrayXf& x, ArrayXi& y) { y = x.round().cast<int>(); }
