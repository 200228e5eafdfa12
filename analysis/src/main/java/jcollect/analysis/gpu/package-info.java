/** Tables of kernels, transfers, CUDA calls and OpenACC constructs, and what their figures mean. */
package jcollect.analysis.gpu;
