/** What recorded and imported accelerator work share: its names, its places and its timeline. */
package jcollect.readers.kernels;
