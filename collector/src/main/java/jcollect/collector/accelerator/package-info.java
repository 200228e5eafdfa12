/**
 * Records OpenACC and CUDA beside any sampler. The runtimes load the helpers in {@code
 * c/accelerator} themselves, so nothing is preloaded; their tables are read when the run is over.
 */
package jcollect.collector.accelerator;
